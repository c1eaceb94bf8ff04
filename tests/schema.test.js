// The JSON Schema is written by hand, so this holds it to what the binary really reads.
import assert from "node:assert/strict"
import { spawnSync } from "node:child_process"
import fs from "node:fs"
import os from "node:os"
import path from "node:path"
import { test } from "node:test"
import { fileURLToPath } from "node:url"
import Ajv from "ajv"
import { parse } from "yaml"

const config = fileURLToPath(new URL("../config", import.meta.url))
const binary = process.env.PLANGUARD ?? path.join(config, "../build/planguard")
const schema = JSON.parse(fs.readFileSync(`${config}/policy.schema.json`, "utf8"))
const isValid = new Ajv({ allowUnionTypes: true }).compile(schema)

function runWithUserPolicy(yaml, ...args) {
  const home = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "planguard-schema-")))
  try {
    fs.mkdirSync(`${home}/.config/planguard`, { recursive: true })
    fs.mkdirSync(`${home}/project/.git`, { recursive: true })
    fs.writeFileSync(`${home}/.config/planguard/policy.yaml`, yaml)
    const result = spawnSync(binary, args, { cwd: `${home}/project`, env: { HOME: home }, encoding: "utf8" })
    return { status: result.status, output: (result.stdout + result.stderr).replaceAll(home, "~") }
  } finally {
    fs.rmSync(home, { recursive: true })
  }
}

function settingsUnder(yaml) {
  const { settings } = JSON.parse(runWithUserPolicy(yaml, "policy", "show", "--json").output)
  return Object.fromEntries(settings.map((row) => [row.key, row.value]))
}

function defaultsIn(node, prefix = "") {
  return Object.entries(node.properties ?? {}).flatMap(([name, child]) =>
    "default" in child ? [[prefix + name, child.default]] : defaultsIn(child, `${prefix}${name}.`),
  )
}

test("the schema and the commented policy have the binary's keys and defaults", () => {
  assert.deepEqual(Object.fromEntries(defaultsIn(schema)), settingsUnder(""))
  assert.deepEqual(settingsUnder(fs.readFileSync(`${config}/policy.yaml`, "utf8")), settingsUnder(""))
})

test("every shipped policy fits the schema and passes its own tests", () => {
  const examples = fs.readdirSync(`${config}/examples`).filter((name) => name.endsWith(".yaml"))
  assert.ok(examples.length >= 3)
  for (const file of ["policy.yaml", ...examples.map((name) => `examples/${name}`)]) {
    const yaml = fs.readFileSync(`${config}/${file}`, "utf8")
    assert.ok(isValid(parse(yaml)), `${file}: ${JSON.stringify(isValid.errors)}`)
    const { status, output } = runWithUserPolicy(yaml, "policy", "test")
    assert.equal(status, 0, `${file}: ${output}`)
  }
})

test("the schema rejects what the binary rejects", () => {
  for (const yaml of [
    "plans_directory: docs",
    "version: 2",
    "plans: {access: all}",
    "plans: {filename: a/b.md}",
    "agents: {docs: {allow: ['!x']}}",
    "agents: {docs: {allow: }}",
    "tests: [{agent: docs}]",
    "handoff: {timeout: 0}",
  ]) {
    assert.equal(isValid(parse(yaml)), false, yaml)
    assert.equal(runWithUserPolicy(yaml, "policy", "test").status, 1, yaml)
  }
})
