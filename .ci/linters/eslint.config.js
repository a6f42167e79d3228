import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig(
  js.configs.recommended,
  { files: ["**/*.ts"], extends: [typescript.configs.recommended] },
  { files: ["benchmarks/**"], languageOptions: { globals: { console: false, process: false } } },
  {
    // These scripts share their top-level names. tsc finds one that none of them defines.
    files: ["samples/thunderbird/addon/**"],
    languageOptions: { sourceType: "script" },
    rules: { "no-undef": "off", "no-unused-vars": ["error", { vars: "local" }] },
  },
);
