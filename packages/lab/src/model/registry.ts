/** Finds the items of one of a run's lists by key, and adds each to the list when it is first named. */
export class Registry<Key, Item> {
  private readonly byKey = new Map<Key, Item>();

  constructor(private readonly list: Item[]) {}

  get(key: Key | undefined): Item | undefined {
    return this.byKey.get(key as Key);
  }

  obtain(key: Key, create: () => Item): Item {
    let item = this.byKey.get(key);
    if (item === undefined) {
      item = create();
      this.byKey.set(key, item);
      this.list.push(item);
    }
    return item;
  }
}
