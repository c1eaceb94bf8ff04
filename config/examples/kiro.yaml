# For a project that uses Kiro's specs: each spec's folder is one plan, and Build waits for your approval.
plans:
  directory: .kiro/specs
  layout: folder
handoff:
  require: approved
  gate: planned
tests:
  - {agent: plan, write: src/main.c, expect: deny}
