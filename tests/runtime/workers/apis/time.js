import { thrown } from "../table.js";

const MARCH = "2026-03-01T02:03:04Z";

export default {
  "the parts of a date": () => {
    const date = new Date("2026-03-01");
    return [
      date.getFullYear(),
      date.getMonth(),
      date.getDate(),
      date.getDay(),
      date.getHours(),
      date.getTimezoneOffset(),
    ];
  },
  "making and changing dates": () => {
    const date = new Date(2026, 2, 8, 2, 30); // Clocks in Los Angeles skip this hour.
    return [
      date.toISOString(),
      date.setHours(0, 0, 0, 0),
      date.setDate(31),
      new Date(date),
      new Date(0),
      new Date(2026, 0),
    ];
  },
  "parsing dates": () =>
    [
      ...["2026", "2026-03", "2026-03-08T02:30", "2026-03-01T10:00:00.250", "2026-03-01 10:00:00", MARCH],
      ...[
        "2026-03-01T10:00:00+09:00",
        "2026/03/01",
        "3/1/2026 10:00 PM",
        "March 1, 2026",
        "Mar 1 2026 10:00:00",
      ],
      ...[
        "Sun, 01 Mar 2026 10:00:00 GMT",
        "Sun, 01 Mar 2026 10:00:00 -0500",
        "1 Mar 2026 10:00 PST",
        "",
        "never",
      ],
    ].map((text) => [text, Date.parse(text), new Date(text)]),
  "printing dates": () =>
    [new Date(MARCH), new Date(Number.NaN)].map((date) => [
      [`${date}`, date.toDateString(), date.toTimeString(), date.toLocaleDateString()],
      date.toLocaleTimeString("en-GB"),
      date.toLocaleTimeString("en-GB", { timeZone: "Asia/Tokyo" }),
      date.toLocaleDateString("en-GB", Object.create({ month: "long" })),
    ]),
  "Date as a class": () => {
    class Birthday extends Date {}
    const fileDate = new File([], "a", { lastModified: 0 }).lastModified;
    return [
      [
        Date.name,
        new Date().constructor === Date,
        Object.prototype.toString.call(new Date()),
        Date().slice(-37),
      ],
      [new Birthday(fileDate).getHours(), new Birthday() instanceof Date, new Date() instanceof Birthday],
    ];
  },
  "cloned dates": () => {
    const { list, map } = structuredClone({ list: [new Date(MARCH)], map: new Map([[1, new Date(MARCH)]]) });
    return [list[0].getHours(), map.get(1).getDate(), list[0] instanceof Date];
  },
  "the clock while code runs": async () => {
    const start = Date.now();
    for (const end = performance.now() + 3; performance.now() < end;);
    const during = [Date.now() - start, new Date(new Date().toISOString()) - start];
    await scheduler.wait(2);
    return [during, Date.now() > start];
  },
  Intl: () => {
    const { locale, timeZone } = Intl.DateTimeFormat().resolvedOptions();
    return [
      [locale, timeZone, new Intl.DateTimeFormat("en-GB", { timeStyle: "short" }).format(new Date(MARCH))],
      [
        new Intl.NumberFormat().format(1234.5),
        new Intl.NumberFormat("de").format(1234.5),
        Intl.getCanonicalLocales("EN"),
      ],
    ];
  },
  "locales that name no language": () =>
    [undefined, [], "default"].map((locale) => [
      new Date(MARCH).toLocaleDateString(locale, { month: "long", day: "numeric" }),
      [new Intl.NumberFormat(locale).format(1234.5), new Intl.Collator(locale).resolvedOptions().locale],
      [(1234.5).toLocaleString(locale), 1234n?.toLocaleString(locale), [1234.5].toLocaleString(locale)],
      ["ä".localeCompare("z", locale), Temporal.PlainDate.from("2026-01-31").toLocaleString(locale)],
    ]),
  "other uses of the same words": () => [
    (1234.5).toLocaleString("de"),
    { toLocaleString: (...args) => args.length }.toLocaleString(),
    Object.keys({ localeCompare: 1 }),
    "<script>n.toLocaleString()</script>",
  ],
  Temporal: async () => {
    const instant = new Date(MARCH).toTemporalInstant();
    class Format extends Intl.DateTimeFormat {}
    const day = Temporal.PlainDate.from("2026-01-31");
    return [
      [Temporal.Now.timeZoneId(), Temporal.Now.zonedDateTimeISO().offset, typeof globalThis.Temporal],
      [instant, instant.toZonedDateTimeISO("Asia/Tokyo"), instant instanceof Temporal.Instant],
      [day.add({ months: 1 }), day.until("2027-01-05"), day.withCalendar("hebrew").monthCode],
      [day.toLocaleString(), instant.toLocaleString("en-GB"), new Intl.DateTimeFormat("de").format(day)],
      [Object.getPrototypeOf(new Format()) === Format.prototype, new Format("de").format(day)],
      await thrown(() => Temporal.PlainDate.from("2026-02-30")),
    ];
  },
  "scheduler.wait": async () => {
    const order = [];
    await Promise.all([20, 0].map((delay) => scheduler.wait(delay).then(() => order.push(delay))));
    const controller = new AbortController();
    const waiting = scheduler.wait(60_000, { signal: controller.signal }).catch((error) => error.name);
    controller.abort();
    return [order, await waiting];
  },
};
