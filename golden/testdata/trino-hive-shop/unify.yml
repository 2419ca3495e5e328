!include : ../../../examples/shop/unify.yml
