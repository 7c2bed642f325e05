"""Constants in each of the other languages, beside names that are none."""

from tests.code.support import check_constants, constant_docs, links


def test_go():
    code = check_constants(
        {
            "go.mod": "module example.com/shop\n",
            "store/kinds.go": """
                package store
                // Limit is what one page holds.
                const Limit = 50
                const (
                    // Disk is the default.
                    Disk Kind = iota
                    Tape // slow
                )
                const low, high = 1, 2
                var open = 0
                type Kind int
            """,
            "store/names.go": """
                package store
                type options struct{ low int }
                func names() any {
                    const local = 1
                    return []any{map[Kind]int{Tape: local}, options{low: high}}
                }
            """,
            "main.go": """
                package main
                import "example.com/shop/store"
                func main() { print(store.Limit, Disk) }
            """,
        },
        "Limit Disk Tape low high",
        "names -> Tape high \n main -> Limit",
    )
    assert constant_docs(code) == {
        "Limit": "Limit is what one page holds.",
        "Disk": "Disk is the default.",
        "Tape": "slow",
    }


def test_rust():
    code = check_constants(
        {
            "Cargo.toml": '[package]\nname = "shop"\n',
            "src/limits.rs": """
                /// One page.
                #[allow(dead_code)]
                pub const LIMIT: usize = 50;
                pub static NAME: &str = "shop";
                static mut COUNT: u8 = 0;
                pub struct Pool;
                impl Pool { pub const SIZE: usize = LIMIT; fn grow() -> usize { Self::SIZE } }
            """,
            "src/lib.rs": """
                mod limits;
                use limits::{LIMIT, Pool};
                fn run() { const LOCAL: u8 = 1; let _ = (limits::NAME, Pool::SIZE, LOCAL); }
                fn sort(n: usize) -> u8 { match n { LIMIT => 1, _ => 0 } }
                fn logged() { trace!(target: "x", LIMIT); }
                fn other() { trace!(other::LIMIT); }
            """,
        },
        "LIMIT NAME Pool.SIZE",
        """
        Pool.SIZE -> LIMIT
        Pool.grow -> Pool.SIZE
        run -> NAME Pool.SIZE
        sort -> LIMIT
        logged -> LIMIT
        """,
    )
    assert constant_docs(code) == {"LIMIT": "One page."}
    assert code.constants["src/limits.rs::Pool.SIZE"].parent == "src/limits.rs::Pool"


def test_java_kotlin_and_scala():
    code = check_constants(
        {
            "shop/Limits.java": """
                package shop;
                public class Limits {
                    /** One page. */
                    @Deprecated
                    public final static int size = 50, MOST = 9;
                    static int counter; final int own = 1;
                    static final Runnable TASK = () -> {};
                    int size() { return 0; }
                    int called() { return size(); }
                    interface Codes { int OK = 200; }
                    enum Mode { FAST, SAFE { void go() {} } }
                }
            """,
            "app/Main.java": """
                package app;
                import static shop.Limits.MOST;
                import shop.Limits;
                class Main extends Limits { Object[] run() { return new Object[] {MOST, size, Mode.SAFE}; } }
            """,
            "app/Jobs.kt": """
                package app
                const val retries = 3
                val PATTERN = Regex("x")
                val client = 1
                class Job(val ID: Int) {
                    companion object { const val DELAY = 5 }
                    fun wait() = DELAY + retries + shop.Limits.MOST
                }
            """,
            "app/Sizes.scala": """
                package app
                object Sizes {
                  val MaxRows = 10
                  final val depth = 2
                  val pool = 1
                  def rows() = MaxRows + depth + pool
                }
            """,
        },
        """Limits.size#2 Limits.MOST Limits.Codes.OK Limits.Mode.FAST Limits.Mode.SAFE
        retries PATTERN Job.Companion.DELAY Sizes.MaxRows Sizes.depth""",
        """
        Main.run -> Limits.MOST Limits.size#2 Limits.Mode.SAFE
        Job.wait -> Job.Companion.DELAY retries Limits.MOST
        Sizes.rows -> Sizes.MaxRows Sizes.depth
        """,
    )
    assert constant_docs(code)["Limits.size#2"] == "One page."


def test_csharp():
    code = check_constants(
        {
            "Limits.cs": """
                namespace Shop;
                public static class Limits {
                    /// <summary>One page.</summary>
                    public const int Size = 50;
                    static readonly string Name = "shop";
                    static int counter; readonly int own;
                }
                enum Mode { Fast, Safe }
            """,
            "Main.cs": """
                using Shop;
                class Main { object Run() { const int Local = 1; return (Limits.Size, Mode.Safe, Local); } }
            """,
        },
        "Limits.Size Limits.Name Mode.Fast Mode.Safe",
        "Main.Run -> Limits.Size Mode.Safe",
    )
    assert constant_docs(code) == {"Limits.Size": "One page."}


def test_c_sees_only_what_it_includes():
    files = {
        "limits.h": """
            #ifndef LIMITS_H
            #define LIMITS_H
            /* One page. */
            #define PAGE 4096
            #define BUFFER (2 * \\
                PAGE) // two pages
            #define PAGES(n) ((n) * PAGE)
            #define LABEL "PAGE"
            enum { IDLE, BUSY };
            extern const int retries;
            const char *label(void);
            #endif
        """,
        "limits.c": """
            #include "limits.h"
            const int retries = 3;
            static const int own = 1;
            int counter = 0;
        """,
        "main.c": """
            #include "limits.h"
            static const int own = 2;
            int run(void) { const int local = 1; return BUFFER + BUSY + retries + own + local; }
        """,
        "apart.c": "int apart(void) { return PAGE + IDLE + own; }\n",
    }
    code = check_constants(
        files,
        "PAGE BUFFER LABEL IDLE BUSY retries own own",
        "BUFFER -> PAGE \n PAGES -> PAGE \n run -> BUFFER BUSY retries own",
    )
    assert constant_docs(code) == {"PAGE": "One page.", "BUFFER": "two pages"}
    assert ("own", "main.c::own") in links(code, files, "main.c")
    assert links(code, files, "limits.h") == [("PAGE", "limits.h::PAGE")] * 2


def test_cpp():
    check_constants(
        {
            "pool.hpp": """
                namespace shop {
                constexpr int kLimit = 50;
                enum class Mode { Fast };
                class Pool {
                  static const int kSize = 4;
                  static const char* Name();
                  const int own = 1;
                  enum State { kIdle };
                  int Grow();
                };
                }
            """,
            "pool.cpp": """
                #include "pool.hpp"
                int shop::Pool::Grow() { return kSize + kIdle; }
                int run() { return shop::kLimit + int(shop::Mode::Fast); }
                int outside() { return kLimit + Fast; }
            """,
        },
        "kLimit Mode.Fast Pool.kSize Pool.State.kIdle",
        "Pool.Grow -> Pool.kSize Pool.State.kIdle \n run -> kLimit Mode.Fast",
    )


def test_ruby():
    check_constants(
        {
            "lib/shop.rb": """
                module Shop
                  Version = "1"
                  LOW, HIGH = 1, 9
                  HANDLER = ->(x) { x }
                  class Pool
                    SIZE = 4
                    def grow = SIZE + HIGH
                  end
                end
            """,
            "lib/main.rb": "def run = [Shop::Version, Shop::Pool::SIZE]\ndef outside = SIZE\n",
        },
        "Shop.Version Shop.LOW Shop.HIGH Shop.Pool.SIZE",
        "Shop.Pool.grow -> Shop.Pool.SIZE Shop.HIGH \n run -> Shop.Version Shop.Pool.SIZE",
    )


def test_php():
    check_constants(
        {
            "limits.php": """
                <?php
                namespace Shop;
                const LIMIT = 50;
                define('ROOT', __DIR__);
                class Pool { const SIZE = LIMIT; public $used = 0; function grow() { return self::SIZE; } }
                enum Mode { case Fast; }
            """,
            "main.php": """
                <?php
                use Shop\\Pool;
                use const Shop\\LIMIT;
                function run() { return [ROOT . '/x', Pool::SIZE, LIMIT, \\Shop\\Mode::Fast]; }
                function other($ROOT) { return $ROOT->LIMIT; }
            """,
        },
        "LIMIT ROOT Pool.SIZE Mode.Fast",
        "Pool.SIZE -> LIMIT \n Pool.grow -> Pool.SIZE \n run -> ROOT Pool.SIZE LIMIT Mode.Fast",
    )


def test_swift():
    check_constants(
        {
            "Shop/Limits.swift": """
                let limit = 50
                var counter = 0
                struct Pool { static let size = 4; let own = 1 }
                extension Pool { static let depth = 2 }
            """,
            "Shop/Run.swift": """
                func run() -> [Int] { let local = 1; return [limit, Pool.size, Pool.depth, local] }
            """,
        },
        "limit Pool.size Pool.depth",
        "run -> limit Pool.size Pool.depth",
    )


def test_dart():
    code = check_constants(
        {
            "lib/limits.dart": """
                /// One page.
                const int limit = 50;
                var counter = 0;
                class Pool { static const size = 4; final own = 1; }
                enum Mode { fast }
            """,
            "lib/main.dart": """
                import 'limits.dart';
                List run() { const local = 1; return [limit, Pool.size, Mode.fast, local]; }
            """,
        },
        "limit Pool.size Mode.fast",
        "run -> limit Pool.size Mode.fast",
    )
    limit = code.constants["lib/limits.dart::limit"]
    assert (limit.signature, limit.doc) == ("const int limit = 50", "One page.")


def test_a_name_that_could_mean_the_constants_of_two_files_has_no_edge():
    check_constants(
        {
            "go.mod": "module example.com/shop\n",
            "path_unix.go": "package shop\nconst separator = '/'\n",
            "path_windows.go": "package shop\nconst separator = ';'\n",
            "join.go": "package shop\nfunc join() rune { return separator }\n",
        },
        "separator separator",
        "",
    )
