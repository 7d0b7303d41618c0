import * as frame from "./frame.js";
import * as workspace from "./workspace.js";

frame.mount();
workspace.mount(document.getElementById("workspace"));
