// The events of images and players, and the requests that they make.
import { sleep } from "../../support/store.js";
import { svg, wav } from "../files.js";
import { next } from "../helpers.js";

/** The rest come as often as the network makes them. */
const EVENTS = "abort emptied loadstart loadedmetadata loadeddata play playing pause error load".split(" ");

/** Gives `observe` files on its side, and adds the events that it listens for and the files that were asked for. */
const withFiles = (observe) => async (side) => {
  await Promise.all([side.store("1", svg(1)), side.store("2", svg(2)), side.store("sound", wav())]);
  const events = [];
  function listen(target) {
    const note = ({ target, type }) => events.push(`${target.localName} ${type}`);
    for (const type of EVENTS) target.addEventListener(type, note, target === side.box);
    return target;
  }
  const file = (name) => side.url(`file/${name}`);
  const add = (markup) => {
    listen(side.box).innerHTML = markup;
    return side.box.firstChild;
  };
  const result = await observe({ ...side, file, listen, add });
  await sleep(30); // For a request or an event that should not come.
  const asked = new Set((await side.seen()).map(({ file }) => file));
  side.box.querySelector("video")?.pause();
  // A real network may make a player wait, and then say "playing" again.
  const told = events.filter((event, i) => !event.endsWith("playing") || event !== events[i - 1]);
  return { result, events: told, asked: [...asked] };
};

const video = () => Object.assign(document.createElement("video"), { muted: true });
const stateOf = ({ paused, readyState, duration, ended, error }) => [
  paused,
  readyState > 0,
  duration,
  ended,
  error?.code,
];
const outcome = (promise) =>
  promise.then(
    () => "resolved",
    ({ name }) => name,
  );

export default {
  "an image loads once": withFiles(async ({ file, listen }) => {
    const image = Object.assign(listen(new Image()), { src: file("2") });
    const atOnce = [image.complete, image.naturalWidth];
    await next(image, "load");
    return [atOnce, image.complete, image.naturalWidth];
  }),

  "an image that is missing": withFiles(async ({ file, add }) => {
    const image = add(`<img src="${file("none")}">`);
    await next(image, "error");
    return [image.complete, image.naturalWidth, await outcome(image.decode())];
  }),

  "an image whose src is replaced later": withFiles(async ({ file, add }) => {
    const image = add(`<img src="${file("1")}">`);
    await next(image, "load");
    image.src = file("2");
    await next(image, "load");
    return image.naturalWidth;
  }),

  "an image that is moved, or is in a template": withFiles(async ({ file, add, box }) => {
    const image = add(`<img src="${file("1")}"><template><img src="${file("2")}"></template>`);
    await next(image, "load");
    box.lastChild.content.cloneNode(true);
    image.remove();
    await sleep(10);
    box.append(image);
    return [image.complete, image.naturalWidth];
  }),

  "a srcset asks for one candidate": withFiles(async ({ file, add }) => {
    const image = add(
      `<img srcset="${file("1")} 100w, ${file("2")} 4000w" sizes="100px" src="${file("none")}">`,
    );
    await next(image, "load");
    return image.currentSrc;
  }),

  "a picture asks for the source that matches": withFiles(async ({ file, add }) => {
    const sources = `<source media="(max-width: 1px)" srcset="${file("1")}"><source srcset="${file("2")}">`;
    const image = add(`<picture>${sources}<img src="${file("none")}"></picture>`).lastChild;
    await next(image, "load");
    return image.naturalWidth;
  }),

  "a lazy image that is far away": withFiles(
    ({ file, add }) => add(`<img loading="lazy" src="${file("1")}" style="margin-top: 3000vh">`).naturalWidth,
  ),

  "play() straight after src": withFiles(async ({ file, listen }) => {
    const player = Object.assign(listen(video()), { src: file("sound") });
    player.playbackRate = 1.5;
    const playing = outcome(player.play());
    const atOnce = stateOf(player);
    return [atOnce, await playing, stateOf(player), player.playbackRate, player.currentSrc];
  }),

  "play() and then pause()": withFiles(async ({ file, listen }) => {
    const player = Object.assign(listen(video()), { src: file("sound") });
    const playing = outcome(player.play());
    await next(player, "loadstart");
    player.pause();
    await next(player, "loadeddata");
    return [await playing, stateOf(player)];
  }),

  "play() of a file that is missing": withFiles(async ({ file, listen }) => {
    const player = Object.assign(listen(video()), { src: file("none") });
    const [played] = await Promise.all([outcome(player.play()), next(player, "error")]);
    return [played, player.error.code, player.networkState];
  }),

  "a player that is given another file": withFiles(async ({ file, listen }) => {
    const player = Object.assign(listen(video()), { src: `${file("sound")}&first` });
    await next(player, "loadeddata");
    player.src = file("sound");
    return outcome(player.play());
  }),

  'preload="none" waits for play()': withFiles(async ({ file, add, seen }) => {
    const player = add(`<video muted preload="none" src="${file("sound")}"></video>`);
    await next(player, "loadstart");
    await sleep(100);
    const before = [stateOf(player), await seen()];
    return [before, await outcome(player.play()), player.duration];
  }),

  autoplay: withFiles(async ({ file, add }) => {
    const player = add(`<video muted autoplay src="${file("sound")}"></video>`);
    await next(player, "playing");
    return stateOf(player);
  }),

  "the first <source> that loads is used": withFiles(async ({ file, add }) => {
    const sources = ["none", "sound", "1"].map((name) => `<source src="${file(name)}">`);
    const player = add(`<video muted>${sources.join("")}</video>`);
    return [await outcome(player.play()), player.currentSrc];
  }),

  "load() asks again after a failure": withFiles(async ({ file, add, store, log }) => {
    const player = add(`<video muted src="${file(log)}"></video>`);
    await next(player, "error");
    await store(log, wav());
    player.load();
    return outcome(player.play());
  }),

  "a <source> that changes leaves the player playing": withFiles(async ({ file, add }) => {
    const player = add(`<video muted><source src="${file("sound")}"></video>`);
    await player.play();
    player.firstChild.src = file("none");
    return stateOf(player);
  }),

  "a slow answer, to a player that is paused or removed meanwhile": withFiles(async ({ file, box }) => {
    box.innerHTML = `<video muted autoplay src="${file("sound?slow=800")}"></video>`.repeat(2);
    const [paused, removed] = box.children;
    const playing = outcome(removed.play());
    await sleep(150);
    paused.pause();
    removed.remove();
    await next(paused, "loadedmetadata");
    await sleep(200);
    return [paused.paused, removed.paused, await playing];
  }),

  "many images of one address make one request, also off the page": withFiles(async ({ file, seen }) => {
    const aside = Object.assign(document.createElement("div"), {
      innerHTML: `<img src="${file("2")}">`.repeat(20),
    });
    await Promise.all([...aside.children].map((image) => next(image, "load")));
    return (await seen()).length;
  }),

  "only a track that is on loads": withFiles(async ({ file, store, box }) => {
    await store("cues", new Blob(["WEBVTT\n\n00:00.000 --> 00:01.000\nhéllo\n"], { type: "text/vtt" }));
    box.innerHTML = `<video><track src="${file("none")}"><track src="${file("cues")}"></video>`;
    const track = box.firstChild.lastChild;
    track.track.mode = "hidden";
    await next(track, "load");
    return [...track.track.cues].map(({ text }) => text);
  }),
};
