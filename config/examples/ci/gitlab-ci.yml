# Add this job to .gitlab-ci.yml, and let only merge requests whose pipeline succeeds be merged.
# Put the tarball that `./dev package` makes where the runner can fetch it, and its address in the CI/CD variable
# PLANGUARD_URL. A merge request can edit this file, so give it a code owner.
planguard:
  image: buildpack-deps:bookworm-scm # It has git, curl and ssh-keygen.
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"
  script:
    - tools=$(mktemp -d)
    - curl -fsSL "$PLANGUARD_URL" | tar -xz -C "$tools" --strip-components=1
    - git fetch --quiet origin "+refs/heads/*:refs/remotes/origin/*"
    - |
      set -o pipefail
      "$tools/bin/planguard" ci --base "origin/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME" --markdown | tee planguard.md
  artifacts:
    when: always
    expose_as: planguard
    paths: [planguard.md]
