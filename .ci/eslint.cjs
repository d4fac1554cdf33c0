const { configs } = require("@eslint/js");
const { browser } = require("globals");

module.exports = [
  configs.recommended,
  {
    languageOptions: { globals: { ...browser, Float16Array: "readonly" } },
    rules: { eqeqeq: "error", "max-len": ["error", 120], "prefer-const": "error" },
  },
];
