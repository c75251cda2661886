// Values with an app's entropy: random ids, timestamps and varied words.
import { random, utf8 } from "../support/data.js";

const WORDS =
  `the of and to in a is that for it with as was on be by at this have from or one had not but what all were
when we there can an your which their said if do will each about how up out them then she many some so these would other
into has more her two like him see time could no make than first been its who now people my made over did down only way
find use may water long little very after words called just where most know get through back much before go good new
write our used me man too any day same right look think also around another came come work three word must because does
part even place well such here take why things help put years different away again off went old number great tell men
say small every found still between name should home big give air line set own under read last never us left end along
while might next sound below saw something thought both few those always looked show large often together asked house
world going want school important until form food keep children feet land side without boy once animals life enough took
meeting invoice project garden recipe travel ticket doctor weekend budget review client morning report delivery`.split(
    /\s+/,
  );

const JAPANESE =
  `の に は を た が で て と し れ さ ある いる も する から な こと として や れる など ない この ため その あっ よう また
もの という あり まで られ なる へ か だ これ によって により おり より による ず なり られる において 今日 明日 会議 資料 確認
予定 時間 場所 連絡 電話 仕事 学校 家族 友達 旅行 料理 買い物 天気 電車 病院 予約 報告 計画 問題 質問 回答 写真 音楽 映画
東京 大阪 京都 会社 先生 子供 週末 午前 午後 新しい 大きい 必要 大切 簡単 お願い ありがとう メモ データ アプリ メール 。 、`.split(
    /\s+/,
  );

/** Common words come up more often, as in real text. */
const word = (r, words) => words[r.below(1 + r.below(words.length))];

const sentence = (r, length) => Array.from({ length }, () => word(r, WORDS)).join(" ");

function prose(r, bytes, words, gap) {
  let text = "";
  const length = Math.floor(bytes / utf8(words[0][0]).length);
  while (text.length < length) text += word(r, words) + gap;
  return text.slice(0, length);
}

function json(r, bytes) {
  const items = [];
  for (let size = 2; ;) {
    const item = JSON.stringify({
      id: r.hex(16),
      createdAt: new Date(1.79e12 + r.below(1e9) * 10).toISOString(),
      title: sentence(r, 2 + r.below(4)),
      done: r.chance(30),
      priority: r.pick(["low", "normal", "high"]),
      tags: Array.from({ length: r.below(3) }, () => word(r, WORDS)),
      note: sentence(r, r.below(12)),
    });
    size += item.length + 1;
    if (size > bytes) break;
    items.push(item);
  }
  return items.length > 0
    ? `[${items}]`
    : JSON.stringify({ id: r.hex(16), at: 1.79e12 + r.below(1e9), n: word(r, WORDS) });
}

/** Text as it arrives from the network: flat, and as narrow as it can be. */
const fresh = (text) => new TextDecoder().decode(utf8(text));

/** Each kind of value, and the type that it is read as. */
export const KINDS = {
  text: { type: "text", make: (r, bytes) => fresh(prose(r, bytes, WORDS, " ")) },
  Japanese: { type: "text", make: (r, bytes) => fresh(prose(r, bytes, JAPANESE, "")) },
  "random text": {
    type: "text",
    make: (r, bytes) => new TextDecoder().decode(r.bytes(bytes).map((byte) => 48 + (byte % 64))),
  },
  JSON: { type: "json", make: (r, bytes) => fresh(json(r, bytes)) },
  bytes: { type: "arrayBuffer", make: (r, bytes) => r.bytes(bytes) },
  stream: { type: "stream", make: (r, bytes) => r.bytes(bytes) },
};

export function valuesOf(kind, bytes, count) {
  const r = random(bytes + count);
  return Array.from({ length: count }, () => KINDS[kind].make(r, bytes));
}

export function keysOf(count) {
  const r = random(count);
  const keys = new Set();
  while (keys.size < count) keys.add(fresh(`${r.pick(["note", "user", "task"])}:${r.hex(8)}`));
  return [...keys];
}

export const sizeName = (bytes) =>
  bytes < 1024 ? `${bytes} B` : bytes < 1 << 20 ? `${bytes >> 10} KiB` : `${bytes >> 20} MiB`;
