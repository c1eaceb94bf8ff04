# For a project's .planguard.yaml: plans are committed beside the code, and secrets are off limits.
plans:
  directory: docs/plans
  filename: "{date}-{slug}.md"
agents:
  "*":
    deny: [.env, "*.pem", secrets/]
  docs:
    allow: [docs/, README.md]
tests:
  - {agent: build, write: src/main.c, expect: allow}
  - {agent: build, write: server/.env, expect: deny}
  - {agent: build, write: certs/site.pem, expect: deny}
  - {agent: docs, write: docs/guide.md, expect: allow}
  - {agent: docs, write: src/main.c, expect: deny}
  - {agent: plan, write: docs/plans/other.md, expect: deny}
