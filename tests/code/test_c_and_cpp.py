"""One small project for each of C and C++. Each has a call that must draw no edge."""

from tests.code.support import check, described, marked, read, uses


def test_c():
    code = read({
        "include/shop/store.h": """
            #ifdef __cplusplus
            extern "C" {
            #endif
            typedef struct { int size; void (*close)(void); } store_t;
            /* Opens a store. */
            store_t *store_open(const char *name);
            #define STORE_SIZE(s) ((s)->size)
            #ifdef __cplusplus
            }
            #endif
        """,
        "src/store.c": """
            #include <shop/store.h>
            static void reset(void) {}
            void close(void) {}
            store_t *store_open(const char *name) { reset(); return 0; }
        """,
        "src/main.c": """
            #include <stdio.h>
            #include <zlib.h>
            #include "shop/store.h"
            static void reset(void);
            int main(void) { store_t *s = store_open("a"); reset();
                s->close(); close(); return STORE_SIZE(s); }
            /** Starts again. */
            static void reset(void) {}
        """,
    })  # fmt: skip
    check(code, "CALLS", "store_open -> store.c::reset \n main -> store_open main.c::reset STORE_SIZE")
    check(code, "IMPORTS", "store.c -> store.h \n main.c -> store.h")
    assert uses(code, "main") == {"store_t"}
    assert described(code, "src/main.c::reset") == ("static void reset(void)", "Starts again.")
    assert described(code, "src/store.c::store_open") == (
        "store_t *store_open(const char *name)",
        "Opens a store.",
    )
    assert code.externals == {"src/main.c": ("zlib.h",)}
    assert marked(code, "api") == {"store_t", "store_open", "STORE_SIZE"}


def test_cpp():
    code = read({
        "store.h": """
            #include <memory>
            namespace shop {
            class Saver { public: virtual void save() = 0; };
            struct Row { void print() const {} };
            // Keeps things.
            class SHOP_API Store : public Saver {
             public:
              explicit Store(int size = 1);
              void save() override;
              void add(const Row& row);
              void add(int id, int count);
             private:
              std::unique_ptr<Row> last_;
            };
            Store* open();
            template <class T> struct Box { T get() {} };
            }
        """,
        "store.cc": """
            #include "store.h"
            namespace shop {
            Store::Store(int size) {}
            void Store::save() { add(*last_); }
            void Store::add(const Row& row) { last_->print(); }
            void Store::add(int id, int count) {}
            }
            shop::Store* shop::open() { return new Store(); }
        """,
        "main.cc": """
            #include "store.h"
            using namespace shop;
            void boxed(Box<Row> box) { box.get().print(); }
            void through(Saver& saver, Foreign other) { saver.save(); other.print(); }
            int main() { Store store(2); store.add(1, 2); auto* other = shop::open(); other->save(); }
        """,
    })  # fmt: skip
    check(
        code,
        "CALLS",
        """
        Store.save -> Store.add
        Store.add -> Row.print
        shop.open -> Store.Store
        boxed -> Box.get Row.print
        through -> Saver.save
        main -> Store.Store Store.add#2 shop.open Store.save
        """,
    )
    check(code, "INHERITS_FROM", "Store -> Saver")
    assert code.symbols["store.h::Store"].doc == "Keeps things."
    assert code.symbols["store.h"].language == "C++"
    assert "Store.save" in marked(code, "implicit")
