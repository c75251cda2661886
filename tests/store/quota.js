// The browser's real quota.
import { expect } from "chai";
import { random } from "../support/data.js";
import { fillOrigin, names, open, rejection, snapshot, withClock } from "../support/store.js";

const foreign = () =>
  snapshot()
    .filter(([key]) => key.startsWith("foreign:"))
    .map(([key, value]) => [key, value.length]);

export default {
  "expired records that nobody reads give way, in any namespace"() {
    return withClock(async (clock) => {
      const [mine, other] = [await open(), await open("other")];
      await other.api.put("expired", random(1).bytes(200_000), { expirationTtl: 60 });
      await other.api.put("alive", "v", { expirationTtl: 61 });
      await mine.api.put("k", "old");
      fillOrigin();
      const before = foreign();
      const value = random(2).bytes(150_000);

      const error = await rejection(mine.api.put("k", value));
      expect(error).to.be.instanceOf(DOMException).with.property("name", "QuotaExceededError");
      expect(await mine.api.get("k")).to.equal("old");
      clock.advance(60);
      await mine.api.put("k", value);
      expect([await names(other.api), foreign()]).to.eql([["alive"], before]);
    });
  },

  async "on an origin filled by other code, opening, reads and deletes work"() {
    await (await open()).api.put("k", random(3).hex(1000));
    fillOrigin();
    const before = foreign();
    const kv = await open();
    await rejection(kv.api.put("more", random(4).hex(100)));
    expect([await kv.api.get("k"), await names(kv.api)]).to.eql([random(3).hex(1000), ["k"]]);
    await kv.api.delete("k");
    await kv.api.put("more", random(4).hex(100));
    await kv.clear();
    expect(foreign()).to.eql(before).and.have.length(localStorage.length);
  },
};
