module.exports = require('@backstage/cli/config/eslint-factory')(__dirname, {
  // All other packages import this one.
  restrictedImportPatterns: ['@slipway/*'],
});
