// Intl with workerd's defaults, American English and UTC, in place of the device's.
import { inUTC, orEnglish } from "../shared/locale.js";

const PageIntl = globalThis.Intl;

type Arguments = [locales?: Intl.LocalesArgument, options?: { timeZone?: string }];

function withDefaults(name: string, [locales, options]: Arguments): Arguments {
  return [orEnglish(locales), name === "DateTimeFormat" ? inUTC(options) : options];
}

const own = Object.create(PageIntl);
for (const name of Object.getOwnPropertyNames(PageIntl)) {
  const service = Reflect.get(PageIntl, name);
  if (!service.supportedLocalesOf) continue;
  own[name] = new Proxy(service, {
    apply: (_, self, args) => service.apply(self, withDefaults(name, args as Arguments)),
    construct: (_, args, subclass) =>
      Reflect.construct(service, withDefaults(name, args as Arguments), subclass),
  });
}

export { own as Intl };
