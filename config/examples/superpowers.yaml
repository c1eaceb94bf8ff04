# For a project that uses superpowers: in Plan mode the agent writes a design and a plan, and you approve the plan.
plans:
  directory: docs/superpowers/plans
  filename: "{date}-{slug}.md"
  access: directory
agents:
  plan:
    allow: [docs/superpowers/specs/]
handoff:
  require: approved
  gate: planned
tests:
  - {agent: plan, write: docs/superpowers/specs/2026-01-02-cache-design.md, expect: allow}
  - {agent: plan, write: src/main.c, expect: deny}
