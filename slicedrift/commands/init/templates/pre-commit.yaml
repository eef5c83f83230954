  - repo: local
    hooks:
      - id: slicedrift-check
        name: slicedrift check
        entry: %COMMAND% check --staged%PATHS%
        language: system
        always_run: true
        pass_filenames: false
