pre-commit:
  commands:
    slicedrift:
      run: %COMMAND% check --staged%PATHS%
