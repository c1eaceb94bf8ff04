# A planguard policy with every key at its default. Keep only the lines that you change.
#
#   for yourself:   ~/.config/planguard/policy.yaml
#   for a project:  .planguard.yaml at its root, committed
#
# A package may have one more in its own folder. Across the files, deny lists, `plans.agents` and
# `tools.read_only` add up, and a path must be on every allow list. The stricter value wins for
# `handoff.require`, `handoff.gate`, `shell.network` and `shell.enforce`, and for any other key the nearest.
# `planguard policy show` prints the result.
version: 1

plans:
  # ~ and ${VAR} expand, a relative path starts at the project root, and {project} is the project's name.
  directory: ~/.opencode/plan
  # Also {date} and {session}. {created} is the session's start, in epoch milliseconds.
  filename: "{created}-{slug}.md"
  # file: a plan is one Markdown file.
  # folder: each folder in the plans directory is one plan, as in spec-kit, OpenSpec and Kiro.
  layout: file
  # session-file: a planning agent writes its own plan and nothing else.
  # directory: it may write any .md file under the plans directory.
  access: session-file
  # on-request: the agent is told to write the plan only when you ask. always: on every turn.
  create: on-request
  # The agents that plan.
  agents: [plan]

# Patterns work as in .gitignore. Put those that start with * or ! in quotes. Under deny, "!name" is an exception.
# These rules stop writes, not reads: an agent can still read a denied file.
agents:
  # "*": {deny: [.env, "*.pem"]}       # every agent
  # docs: {allow: [docs/, README.md]}  # with an allow list, nothing else
  # plan: {allow: [notes/]}            # for a planning agent: besides its plan file

handoff:
  # What a plan must be before Build is told of it: written, ready or approved.
  require: written
  # switch: when the session leaves Plan. auto: as soon as the plan is ready or approved.
  trigger: switch
  # Who keeps Plan's limits until the handoff. planned: a session that has planned. all: every session.
  gate: "off"
  # User policy only: a command that the watcher runs at each handoff, and its time limit in seconds.
  # run: []
  # timeout: 60

# A project cannot replace the branch, approvers or signers that the user policy names.
team:
  # true: decisions and comments are also written beside the plans, to be committed.
  share: false
  # A branch, such as origin/main: a plan whose text is on it counts as approved.
  approved_on: ""
  # E-mail addresses, as git has them. When set, only their yes counts.
  approvers: []
  # false: the yes of the person whose agent builds does not count.
  self_approval: true
  # An OpenSSH allowed_signers file. When set, only a signed yes counts.
  signers: ""

shell:
  # User policy only. Where a planning agent's shell cannot be made read-only, auto permits a short list of
  # commands and require permits none. off leaves the shell alone everywhere.
  # confine: auto
  # More places that the read-only shell may write.
  writable: []
  # A planning agent's commands run on a throwaway layer, so that builds and tests work.
  scratch: true
  # false: they get a loopback of their own and no other network.
  network: true
  # true: the rules under `agents` also bind the shell of agents that are not planning.
  enforce: false

tools:
  # Patterns of third-party tools that a planning agent may call.
  read_only: []

watch:
  # Hooks start the watcher when it is not running.
  autostart: true

# User policy only: no agent's file tools may change the policies, the store, or what loads planguard.
# self_protect: true

# Examples that `planguard policy test` checks.
tests:
  # - {agent: docs, write: src/a.c, expect: deny}
