import { setUpCloud } from "./cloud";
import { setUpComposer } from "./compose";
import { attempt } from "./dom";
import { showNotes } from "./notes";
import { start } from "./start";

attempt(async () => {
  await start();
  await showNotes();
  await setUpComposer();
  await setUpCloud();
});
