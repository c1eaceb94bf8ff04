# A planning agent may keep several plans outside the repository, and notes inside it.
plans:
  directory: ~/plans/{project}
  access: directory
agents:
  plan:
    allow:
      - notes/
shell:
  writable: [build]
tests:
  - {agent: plan, write: notes/ideas.txt, expect: allow}
  - {agent: plan, write: src/main.c, expect: deny}
