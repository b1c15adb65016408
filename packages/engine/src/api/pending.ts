/** A promise on which the methods of its value can be called at once. Each call gives such a promise again. */
export type Pending<Value> = Promise<Value> & Members<Value>;

type Members<Value> = {
  readonly [Key in keyof Value]: Value[Key] extends (...args: infer Args) => infer Result
    ? (...args: Args) => Pending<Awaited<Result>>
    : Pending<Value[Key]>;
};

type Anything = Record<string, (...args: unknown[]) => unknown>;

export function pending<Value>(promise: Promise<Value>): Pending<Value> {
  return forwarding(promise, () => promise) as Pending<Value>;
}

/** `settle` is called only on demand, so that a step which nobody awaits cannot be an unhandled rejection. */
function forwarding(target: object, settle: () => Promise<unknown>): object {
  return new Proxy(target, {
    get(_, key) {
      if (key === "then" || key === "catch" || key === "finally")
        return (...handlers: unknown[]) => Reflect.apply(Promise.prototype[key], settle(), handlers);
      if (typeof key === "symbol" || key in Object.prototype) return Reflect.get(target, key);
      const owner = settle as () => Promise<Anything>;
      const method = (...args: unknown[]): unknown => pending(owner().then((value) => value[key](...args)));
      return forwarding(method, () => owner().then((value) => value[key]));
    },
  });
}
