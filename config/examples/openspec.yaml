# For a project that uses OpenSpec: each change is one plan, and Build waits for your approval.
plans:
  directory: openspec/changes
  layout: folder
handoff:
  require: approved
  gate: planned
tests:
  - {agent: plan, write: src/main.c, expect: deny}
