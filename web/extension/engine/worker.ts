import { type Role, startEngine } from "./start.js";

const { engine } = startEngine(self.name as Role, (message) => postMessage(message));
addEventListener("message", (event) => engine.receive(event.data));
