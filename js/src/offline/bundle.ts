/** The one bundle: anywidget takes its default export, and an exported page calls `showPage`. */

export { default } from "../index";
export { showPage } from "./page";
