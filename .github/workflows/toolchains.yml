name: Toolchains

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 4 * * 1" # Lean and Mathlib move without us.
  workflow_dispatch:

permissions:
  contents: read

jobs:
  toolchain:
    name: ${{ matrix.mathlib && 'Mathlib' || 'Lean' }} ${{ matrix.version }}
    runs-on: ubuntu-latest
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        version: [v4.24.0, v4.27.0, v4.30.0, v4.33.0, v4.33.1, v4.34.1, v4.35.0, v4.36.0, v4.37.0-rc1, stable]
        mathlib: [false]
        include:
          - { version: v4.27.0, mathlib: true }
          - { version: v4.33.0, mathlib: true }
          - { version: v4.36.0, mathlib: true }
    env:
      VERSION: ${{ matrix.version }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm

      - name: Install elan
        run: |
          curl -sSfL https://raw.githubusercontent.com/leanprover/elan/master/elan-init.sh | sh -s -- -y --default-toolchain none
          echo "$HOME/.elan/bin" >> "$GITHUB_PATH"

      - name: Make a Lake project
        run: |
          mkdir "$RUNNER_TEMP/project" && cd "$RUNNER_TEMP/project"
          echo "leanprover/lean4:$VERSION" > lean-toolchain
          echo 'name = "trial"' > lakefile.toml

      - name: Add Mathlib
        if: matrix.mathlib
        run: |
          cd "$RUNNER_TEMP/project"
          printf '[[require]]\nname = "mathlib"\nscope = "leanprover-community"\nrev = "%s"\n' "$VERSION" >> lakefile.toml
          lake update
          lake exe cache get

      - run: npm run test:toolchain -- "$RUNNER_TEMP/project"
