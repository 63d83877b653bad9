// Whether the project can be changed. The pages offer no editing if it cannot.

import { get } from "./api.js";

export const editable = await get("project").then((project) => !project.read_only, () => true);
