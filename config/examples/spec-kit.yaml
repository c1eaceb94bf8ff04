# For a project that uses spec-kit: each feature's folder is one plan, and Build waits for your approval.
plans:
  directory: specs
  layout: folder
handoff:
  require: approved
  gate: planned
tests:
  - {agent: plan, write: src/main.c, expect: deny}
