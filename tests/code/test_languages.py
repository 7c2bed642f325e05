"""One small project for each of the other languages. Each has a call that must draw no edge."""

from tests.code.support import check, described, marked, read


def test_go():
    code = read({
        "go.mod": "module example.com/shop\n\nrequire example.org/lib/yaml v1.0.0\n",
        "storage/disk.go": """
            // Package store keeps things.
            package store

            type Saver interface{ Save(name string) error }
            type base struct{}
            func (b *base) Close() {}

            // Disk writes files.
            type Disk struct {
                base
                parts map[string][]*Disk
            }
            type Tape struct{}
            func (t Tape) Save(count int) error { return nil }
            func Open() (*Disk, error) { return &Disk{}, nil }
        """,
        "storage/save.go": """
            package store
            func (d *Disk) Save(name string) error {
                for _, part := range d.parts[name] { part.Close() }
                return nil
            }
        """,
        "main.go": """
            package main
            import (
                "fmt"
                "example.com/shop/storage"
                "example.org/lib/yaml/codec"
            )
            func main() {
                disk, _ := store.Open()
                go func() { disk.Save("a") }()
                codec.Open().Close(); fmt.Println(store.Tape(disk))
            }
            func through(saver store.Saver) { saver.Save("b") }
        """,
    })  # fmt: skip
    check(code, "CALLS", "main -> Open Disk.Save \n Disk.Save -> base.Close \n through -> Saver.Save")
    check(code, "INHERITS_FROM", "Disk -> base Saver")
    check(
        code,
        "HAS_METHOD",
        "Disk -> Disk.Save \n base -> base.Close \n Tape -> Tape.Save \n Saver -> Saver.Save",
    )
    check(code, "IMPORTS", "main.go -> disk.go save.go")
    assert described(code, "storage/disk.go::Disk") == ("type Disk struct", "Disk writes files.")
    assert code.symbols["storage/disk.go"].doc == "Package store keeps things."
    assert code.externals == {"main.go": ("example.org/lib/yaml",)}
    assert marked(code, "entry_point") == {"main"}
    assert "Open" in marked(code, "api") and "base" not in marked(code, "public")


def test_rust():
    code = read({
        "Cargo.toml": '[workspace]\nmembers = ["kit", "app"]\n',
        "kit/Cargo.toml": '[package]\nname = "shop-kit"\n',
        "kit/src/lib.rs": """
            mod store;
            pub use store::{store, Store, Row, Saver, Event};
            #[macro_export]
            macro_rules! note { () => {} }
            fn helper() {}
        """,
        "kit/src/store.rs": """
            mod store;
            pub use store::{store, other};
            pub trait Saver { fn save(&self); fn twice(&self) { self.save() } }
            pub struct Row(pub u8);
            impl Row { pub fn print(&self) {} pub(crate) fn inner(&self) {} }
            impl From<u8> for Row { fn from(n: u8) -> Self { Row(n) } }
            impl From<i8> for Row { fn from(n: i8) -> Self { todo!() } }
            pub enum Event { Added(u8, Row), Moved { to: Box<Store> } }
            /// Keeps things.
            #[derive(Default)]
            pub struct Store { rows: Vec<Row> }
            impl Store {
                pub fn open() -> Result<Self, ()> { Ok(Self::default()) }
                pub fn rows(&self) -> Option<&Row> { self.rows.iter().for_each(|row| row.inner()); None }
            }
            impl Saver for Store { fn save(&self) { crate::helper() } }
            pub fn unexported() {}
        """,
        "kit/src/store/store.rs": "pub fn store() { super::super::helper() }\npub fn other() {}\n",
        "app/Cargo.toml": '[package]\nname = "app"\n[dependencies]\nkit = { package = "shop-kit" }\n',
        "app/src/main.rs": """
            use kit::{self as k, Event, Saver};
            use serde::Serialize;
            use std::fmt;
            fn main() {
                let store = k::Store::open()?;
                store.twice();
                if let Some(row) = store.rows() { assert!(row.print(), "{}", 1) }
                k::store(); kit::note!(); k::Row::from(1);
            }
            fn matched(event: Event) {
                match event { Event::Added(_, row) => row.print(), Event::Moved { to } => to.save() }
            }
            fn generic<T>(saver: T, other: Foreign) where T: Saver { saver.save(); other.print() }
            mod tests { use super::*; fn check() { main() } }
        """,
    })  # fmt: skip
    check(
        code,
        "CALLS",
        """
        Saver.twice -> Saver.save
        Row.from -> Row
        Store.rows -> Row.inner
        Store.save -> helper
        store -> helper
        main -> Store.open Saver.twice Store.rows Row.print store note
        matched -> Row.print Store.save
        generic -> Saver.save
        tests.check -> main
        """,
    )
    check(code, "INHERITS_FROM", "Store -> Saver")
    check(code, "IMPORTS", "lib.rs -> store.rs \n store.rs -> store.rs \n main.rs -> lib.rs")
    assert described(code, "kit/src/store.rs::Store") == ("pub struct Store", "Keeps things.")
    assert code.externals == {"app/src/main.rs": ("serde",)}
    assert {"store", "Row.print", "note"} <= marked(code, "api")
    assert not {"unexported", "Row.inner", "other"} & marked(code, "api")
    assert "Store.save" in marked(code, "implicit")


def test_ruby():
    code = read({
        "lib/shop.rb": "require 'json'\nrequire 'nokogiri'\n"
        "require 'shop/store'\nrequire_relative 'shop/disk'\n",
        "lib/shop/store.rb": """
            module Shop
              module Saver
                def save; flush; end
              end
              class Row
                def print; end
              end
              # Keeps things.
              class Store
                include Saver
                attr_reader :row
                def initialize(size = 1)
                  @row = Row.new
                end
                def self.open
                  new
                end
                def open; end
                def show(other)
                  @row.print
                  other.save
                  open
                end
                private
                def hidden; end
              end
            end
        """,
        "lib/shop/disk.rb": """
            class Shop::Disk < Shop::Store
              def save
                super
                Shop::Store.open.row.print
              end
            end
            module Shop
              class Store
                def later; save; end
              end
            end
        """,
    })  # fmt: skip
    check(
        code,
        "CALLS",
        """
        Shop.Store.initialize -> Shop.Row
        Shop.Store.open -> Shop.Store.initialize
        Shop.Store.show -> Shop.Row.print Shop.Store.open#2
        Shop.Disk.save -> Shop.Saver.save Shop.Store.open Shop.Row.print
        Shop.Store.later -> Shop.Saver.save
        """,
    )
    check(code, "INHERITS_FROM", "store.rb::Shop.Store -> Shop.Saver \n Shop.Disk -> store.rb::Shop.Store")
    check(code, "IMPORTS", "shop.rb -> store.rb disk.rb")
    assert described(code, "lib/shop/store.rb::Shop.Store") == ("class Store", "Keeps things.")
    assert code.externals == {"lib/shop.rb": ("nokogiri",)}
    assert "Shop.Store.hidden" not in marked(code, "public")


def test_php():
    code = read({
        "src/Store.php": r"""
            <?php
            namespace Shop\Storage;
            interface Saver { function save(); }
            trait Logs { function log() {} }
            class Row { function print() {} }
            /** Keeps things. */
            class Store implements Saver {
                use Logs;
                function __construct(private Row $row) {}
                static function open(): static { return new static(new Row()); }
                function save() { $this->row->print(); $this->log(); }
            }
        """,
        "helpers.php": "<?php\nfunction helper() {}\n",
        "app.php": r"""
            <?php
            namespace Shop;
            use Shop\Storage\{Store as Depot};
            use Psr\Log\LoggerInterface;
            require_once __DIR__ . '/helpers.php';
            class Disk extends Depot {
                function save() { parent::save(); }
            }
            function run() { $disk = Disk::open(); $disk->save(); helper(); new Storage\Row(); }
            function unsure(LoggerInterface $logger, $other) { $logger->log(); $other->print(); }
        """,
    })  # fmt: skip
    check(
        code,
        "CALLS",
        """
        Store.open -> Store.__construct Row
        Store.save -> Row.print Logs.log
        Disk.save -> Store.save
        run -> Store.open Disk.save helper Row
        """,
    )
    check(code, "INHERITS_FROM", "Store -> Saver Logs \n Disk -> Store")
    check(code, "IMPORTS", "app.php -> Store.php helpers.php")
    assert described(code, "src/Store.php::Store") == ("class Store implements Saver", "Keeps things.")
    assert code.externals == {"app.php": ("Psr\\Log",)}
