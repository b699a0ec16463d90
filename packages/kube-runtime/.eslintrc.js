module.exports = require('@backstage/cli/config/eslint-factory')(__dirname, {
  // It knows neither builds nor Backstage.
  restrictedImportPatterns: ['@backstage/*', '@slipway/backstage-*'],
});
