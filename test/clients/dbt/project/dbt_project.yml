name: shop
profile: shop
models:
  shop:
    +persist_docs: { relation: true, columns: true }
