import { setUpCloud } from "./cloud";
import { setUpComposer } from "./compose";
import { attempt } from "./dom";
import { setUpInspector } from "./inspector";
import { showNotes } from "./notes";
import { start } from "./start";

attempt(async () => {
  setUpInspector(await start());
  await showNotes();
  await setUpComposer();
  await setUpCloud();
});
