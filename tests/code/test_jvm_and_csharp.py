"""One small project for each of Java, Kotlin, Scala and C#. Each has a call that must draw no edge."""

from tests.code.support import check, described, marked, read, uses


def test_java():
    code = read({
        "Saver.java": "package com.shop.store;\npublic interface Saver { void save(Row row); }\n",
        "Row.java": "package com.shop.store;\npublic class Row { public void print() {} }\n",
        "src/com/shop/store/Store.java": """
            package com.shop.store;
            import java.util.List;
            /** Keeps things. */
            public class Store<T> implements Saver {
                protected List<Row> rows;
                public Store() { this(1); }
                Store(int size) {}
                @Override public void save(Row row) { for (var each : rows) each.print(); }
                public void save(String name) {}
                public T first() { return null; }
                public static void each(Saver saver) {}
            }
        """,
        "src/com/shop/App.java": """
            package com.shop;
            import com.shop.store.*;
            import static com.shop.store.Store.each;
            import com.google.gson.Gson;
            public class App extends Store<Row> {
                App() { super(); }
                public static void main(String[] args) {
                    var app = new App();
                    app.save("a");
                    each(row -> row.print());
                }
                void inherited() { Row first = first(); save(first); }
                void unsure(Gson gson) { save(gson.read()); gson.print(); }
            }
        """,
    })  # fmt: skip
    check(
        code,
        "CALLS",
        """
        Store.Store -> Store.Store#2
        Store.save -> Row.print
        App.App -> Store.Store
        App.main -> App.App Store.save#2 Store.each Row.print
        App.inherited -> Store.first Store.save
        """,
    )
    check(code, "INHERITS_FROM", "Store -> Saver \n App -> Store")
    check(code, "IMPORTS", "App.java -> Store.java Row.java")
    assert described(code, "src/com/shop/store/Store.java::Store") == (
        "public class Store<T> implements Saver",
        "Keeps things.",
    )
    assert uses(code, "Saver.save") == {"Row"}
    assert code.externals == {"src/com/shop/App.java": ("com.google.gson",)}
    assert marked(code, "entry_point") == {"App.main"}


def test_kotlin_and_its_calls_into_java():
    code = read({
        "Row.java": "package shop.store;\npublic class Row { public void print() {} }\n",
        "Store.kt": """
            package shop.store

            interface Saver { fun save() }

            /** Keeps things. */
            open class Store(val rows: List<Row>, size: Int = 1) : Saver {
                override fun save() {
                    rows.forEach { it.print() }
                }
                fun visit(depth: Int, action: (Row) -> Unit) {}
                companion object {
                    fun open() = Store(listOf())
                }
            }
            fun Saver.twice() { save() }
            fun String.twice() {}
        """,
        "App.kt": """
            package shop
            import shop.store.Store as Depot
            import shop.store.twice
            import okio.Buffer

            class Disk : Depot(listOf())
            fun main() {
                val store = Depot.open()
                store.twice()
                store.visit(depth = 2) { row -> row.print() }
            }
            fun within(store: Depot) = store.apply { save() }
            fun unsure(buffer: Buffer) { buffer.save() }
        """,
    })  # fmt: skip
    check(
        code,
        "CALLS",
        """
        Store.save -> Row.print
        Store.Companion.open -> Store
        twice -> Saver.save
        Disk -> Store
        within -> Store.save
        main -> Store.Companion.open twice Store.visit Row.print
        """,
    )
    check(code, "INHERITS_FROM", "Store -> Saver \n Disk -> Store")
    check(code, "IMPORTS", "App.kt -> Store.kt")
    assert code.symbols["Store.kt::Store"].doc == "Keeps things."
    assert code.symbols["Store.kt::Store.visit"].signature == "fun visit(depth: Int, action: (Row) -> Unit)"
    assert code.externals == {"App.kt": ("okio",)}


def test_scala():
    code = read({
        "Store.scala": """
            package shop.store

            trait Saver { def save(): Unit }
            case class Row(id: Int) { def print: String = "" }
            /** Keeps things. */
            class Store(rows: List[Row]) extends Saver {
              def save(): Unit = rows.foreach(row => row.print)
              def at(n: Int)(m: Int): Row = Row(n)
              def +(row: Row): Store = this
            }
            object Store { def apply(): Store = new Store(Nil) }
        """,
        "App.scala": """
            package shop
            import shop.store.{Store => Depot, _}
            import cats.effect.IO

            object App {
              def main(args: Array[String]): Unit = {
                val store = Depot()
                (store + store.at(1)(2)).save()
              }
              def matched(thing: Any) = thing match { case row: Row => row.print }
              extension (row: Row) def twice(): String = row.print
              def extended(row: Row) = row.twice()
              def unsure(io: IO) = io.save()
            }
        """,
    })  # fmt: skip
    check(
        code,
        "CALLS",
        """
        Store.save -> Row.print
        Store.at -> Row
        Store.apply -> Store
        App.main -> Store.apply Store.+ Store.at Store.save
        App.matched -> Row.print
        App.twice -> Row.print
        App.extended -> App.twice
        """,
    )
    check(code, "INHERITS_FROM", "Store -> Saver")
    check(code, "IMPORTS", "App.scala -> Store.scala")
    assert described(code, "Store.scala::Store") == (
        "class Store(rows: List[Row]) extends Saver",
        "Keeps things.",
    )
    assert marked(code, "entry_point") == {"App.main"}


def test_csharp():
    code = read({
        "Shop.csproj": "",
        "Usings.cs": "global using Shop.Storage;\nglobal using System.Linq;\n",
        "Store.cs": """
            namespace Shop.Storage;
            public interface ISaver { void Save(); }
            public class Row { public void Print() {} }
            /// <summary>Keeps things.</summary>
            public partial class Store : ISaver {
                public Store(int size = 1) {}
                public List<Row> Rows { get; set; }
                public void Save() { foreach (var row in Rows) Flush(row); }
            }
            public static class Extras { public static void Twice(this ISaver saver) => saver?.Save(); }
        """,
        "Flush.cs": """
            namespace Shop.Storage {
                public partial class Store { void Flush(Row row) { row.Print(); } void Flush(string name) {} }
            }
        """,
        "App.cs": """
            using Newtonsoft.Json;
            using Depot = Shop.Storage.Store;
            namespace Shop;
            class App : Store {
                App() : base(2) {}
                static void Main() { var store = new Depot(); store.Twice(); Make<Row>().Print(); }
                static T Make<T>() => default;
                void Again() { base.Save(); this.Unsure(null); }
                void Unsure(JsonReader reader) { reader.Save(); reader.Twice(); }
            }
        """,
    })  # fmt: skip
    check(
        code,
        "CALLS",
        """
        Store.Save -> Store.Flush
        Store.Flush -> Row.Print
        Extras.Twice -> ISaver.Save
        App.App -> Store.Store
        App.Main -> Store.Store Extras.Twice App.Make Row.Print
        App.Again -> Store.Save App.Unsure
        """,
    )
    assert {(edge.source, edge.target) for edge in code.edges if edge.type == "INHERITS_FROM"} == {
        ("Store.cs::Store", "Store.cs::ISaver"),
        ("App.cs::App", "Store.cs::Store"),
    }
    assert described(code, "Store.cs::Store") == ("public partial class Store : ISaver", "Keeps things.")
    assert code.externals == {"App.cs": ("Newtonsoft.Json",)}
    assert marked(code, "entry_point") == {"App.Main"}
