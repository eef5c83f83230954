pre-commit:
  commands:
    slicedrift:
      run: slicedrift analyze --exit-code --require-staged
