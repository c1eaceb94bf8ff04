# For the user policy (~/.config/planguard/policy.yaml): `planguard plans approve` starts Build in OpenCode v2.
# Copy start-opencode-build.sh beside it. docs/opencode.md has the details.
handoff:
  require: approved
  trigger: auto
  run: [~/.config/planguard/start-opencode-build.sh]
