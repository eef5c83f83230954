export default {
  // A function, so that lint-staged passes no file names: any file may bear on any slice.
  '*': () => 'slicedrift analyze --exit-code --require-staged',
};
