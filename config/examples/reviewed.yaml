# Build hears of a plan only after a person has run `planguard plans approve`.
plans:
  directory: docs/plans
  create: always
  agents: [plan, architect]
handoff:
  require: approved
tools:
  read_only:
    - "context7_*"
    - github_get_issue
tests:
  - {agent: architect, write: src/main.c, expect: deny}
