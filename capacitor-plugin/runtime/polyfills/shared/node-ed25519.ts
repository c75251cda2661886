// "NODE-ED25519", workerd's first name for Ed25519, which libraries such as jose still ask it for.

const LEGACY = "NODE-ED25519";

const isLegacy = (algorithm: AlgorithmIdentifier) =>
  (typeof algorithm === "string" ? algorithm : algorithm?.name)?.toUpperCase() === LEGACY;

const standard = <Given extends AlgorithmIdentifier>(algorithm: Given) =>
  isLegacy(algorithm) ? "Ed25519" : algorithm;

function renamed(key: CryptoKey): CryptoKey {
  return Object.defineProperty(key, "algorithm", { value: { name: LEGACY, namedCurve: LEGACY } });
}

/** Returns the methods that take an algorithm for signing. */
export function withNodeEd25519(subtle: SubtleCrypto) {
  return {
    async generateKey(algorithm: AlgorithmIdentifier, extractable: boolean, usages: KeyUsage[]) {
      const made = await subtle.generateKey(standard(algorithm), extractable, usages);
      if (isLegacy(algorithm)) for (const key of Object.values(made)) renamed(key);
      return made;
    },
    async importKey(
      format: "raw",
      data: BufferSource,
      algorithm: AlgorithmIdentifier,
      ...rest: [boolean, KeyUsage[]]
    ) {
      const key = await subtle.importKey(format, data, standard(algorithm), ...rest);
      return isLegacy(algorithm) ? renamed(key) : key;
    },
    sign: (algorithm: AlgorithmIdentifier, ...rest: [CryptoKey, BufferSource]) =>
      subtle.sign(standard(algorithm), ...rest),
    verify: (algorithm: AlgorithmIdentifier, ...rest: [CryptoKey, BufferSource, BufferSource]) =>
      subtle.verify(standard(algorithm), ...rest),
  };
}
