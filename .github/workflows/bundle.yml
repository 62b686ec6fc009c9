name: Bundle

on:
  push:
    tags: ["v*"]
  pull_request:
    paths: [packaging/**, tests/packaging/**, uv.lock, .github/workflows/bundle.yml]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  bundle:
    strategy:
      fail-fast: false
      matrix:
        include:
          # A bundle runs on systems at least as new as the one that built it.
          - { os: ubuntu-22.04, program: dist/tcgui/tcgui }
          - { os: windows-latest, program: dist/tcgui/tcgui.exe }
          - { os: macos-latest, program: dist/tcgui.app/Contents/MacOS/tcgui }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    env:
      TCGUI_BUNDLE: ${{ matrix.program }}
      UV_LOCKED: "1"
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: astral-sh/setup-uv@v7
        with:
          python-version: "3.11"
      - name: Install the libraries that Qt needs
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          xargs sudo apt-get install -y xvfb < packaging/debian-packages.txt
      - name: Build
        run: uv run --isolated --no-dev --group bundle packaging/make_bundle.py
      - name: Self-test on the desktop
        shell: bash
        run: ${{ runner.os == 'Linux' && 'xvfb-run' || '' }} "$TCGUI_BUNDLE" --self-test
      - name: Test the commands, the formats and the cache
        run: uv run pytest tests/packaging/test_bundle.py
      - name: Add to the Start menu, and remove again
        if: runner.os == 'Windows'
        shell: powershell
        run: |
          dist/tcgui/install.ps1
          Get-Item HKCU:\Software\Classes\tcgui.project\shell\open\command
          dist/tcgui/install.ps1 -Remove
      - uses: actions/upload-artifact@v6
        with:
          name: tcgui-${{ runner.os }}
          path: dist/tcgui-*
          if-no-files-found: error
