%COMMAND% check --staged%PATHS%
