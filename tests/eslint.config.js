// Run from the repository's root: tests/node_modules/.bin/eslint --config tests/eslint.config.js .
import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["build*/", "dist/", "**/node_modules/"] },
  js.configs.recommended,
  {
    languageOptions: { ecmaVersion: 2023, sourceType: "module", globals: globals.nodeBuiltin },
    rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" },
  },
  { files: ["guard/front/web/page/*.js"], languageOptions: { globals: globals.browser } },
];
