name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.12", "3.13"]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: .ci/run
        env:
          UV_PYTHON: ${{ matrix.python }}

  image:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - run: docker build -t regression-course .
      - name: Start it as a learner would
        run: |
          mkdir -p my-course
          docker run --detach --name course --user "$(id -u):$(id -g)" \
            -p 127.0.0.1:8888:8888 -v "$PWD/my-course:/course" regression-course
          curl --fail --retry 30 --retry-delay 2 --retry-all-errors http://127.0.0.1:8888/api
          test -s my-course/00_start_here.ipynb
          docker stop course
          test "$(docker inspect --format '{{.State.ExitCode}}' course)" = 0
      - run: docker run --rm regression-course pytest --nbval
