const { configs } = require("@eslint/js");
const { browser, node } = require("globals");

module.exports = [
  configs.recommended,
  { languageOptions: { sourceType: "module", globals: browser } },
  {
    files: ["src/workbench/**"],
    languageOptions: { globals: { drawFigure: "readonly" } },
    rules: { curly: ["error", "multi-line"], eqeqeq: "error" },
  },
  // These run in Node, and hand some of their functions to the page.
  { files: ["tests/**", "benches/**"], languageOptions: { sourceType: "commonjs", globals: node } },
];
