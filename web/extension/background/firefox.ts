import { inWorker } from "../engine/platform.js";
import { serveBrowser } from "./browser.js";

serveBrowser(inWorker);
