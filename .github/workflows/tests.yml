name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: tests-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        node: [24]
        include:
          - { os: ubuntu-latest, node: 20 }
          - { os: ubuntu-latest, node: 26 }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    defaults:
      run:
        shell: bash
    env:
      INQUEST_DOWNLOAD_VSCODE: "1"
      INQUEST_REQUIRE_EDITOR: "1"
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      - id: oldest-python
        uses: actions/setup-python@v7
        with:
          python-version: "3.9"
          update-environment: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.14"
      - uses: actions/setup-java@v6
        with:
          distribution: temurin
          java-version: "21"
      - if: runner.os == 'Linux'
        name: Install bubblewrap, and let it make namespaces
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq bubblewrap xvfb
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: npm ci --ignore-scripts
      - if: runner.os == 'Linux' && matrix.node == 24
        run: npm run lint && npm run typecheck
      - name: Test
        run: ${{ runner.os == 'Linux' && 'xvfb-run -a' || '' }} npm test
        env:
          INQUEST_TEST_PYTHONS: ${{ steps.oldest-python.outputs.python-path }},python
