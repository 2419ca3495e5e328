# Copy this to .github/workflows/ in the repository that holds your config.
# It fails a pull request whose config is wrong, or whose SQL differs from the reviewed files in golden/.
# To accept a change: idunify diff unify.yml golden/ --update
name: idunify

on: pull_request

permissions:
  contents: read

jobs:
  review:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version: "1.26"
          cache: false
      # Pin the version that wrote your golden files: another may spell the same SQL differently.
      - run: CGO_ENABLED=0 go install github.com/idunify/idunify/cmd/idunify@latest
      - run: idunify validate unify.yml
      - run: idunify diff unify.yml golden/
