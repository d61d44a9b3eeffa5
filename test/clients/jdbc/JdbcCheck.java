import java.io.ByteArrayInputStream;
import java.math.BigDecimal;
import java.nio.file.*;
import java.sql.*;
import java.util.*;
import net.snowflake.client.api.connection.SnowflakeConnection;

/** Uses Snowflake's JDBC driver under `quinzee exec`, and exits with 1 if any check fails. */
public class JdbcCheck {
  interface Rows {
    ResultSet get() throws Exception;
  }

  static int failures = 0;

  static void check(String what, Object actual, String expected) {
    if (String.valueOf(actual).equals(expected)) return;
    failures++;
    System.out.println(what + ": expected " + expected + " but got " + actual);
  }

  /** Compares the named columns of every row, as text. */
  static void check(String what, Rows source, String columns, String expected) {
    List<String> lines = new ArrayList<>();
    try (ResultSet rows = source.get()) {
      while (rows.next()) {
        List<String> cells = new ArrayList<>();
        for (String column : columns.split(" ")) cells.add(rows.getString(column));
        lines.add(String.join("|", cells));
      }
    } catch (Exception error) {
      lines.add(error.toString());
    }
    check(what, String.join(", ", lines), expected);
  }

  static void values(Connection connection) throws Exception {
    Statement statement = connection.createStatement();
    statement.execute("create table v (n number(20, 2), f float, s varchar(9), b boolean, d date, t time,"
        + " ntz timestamp_ntz, tz timestamp_tz, bin binary, j variant)");
    PreparedStatement insert = connection.prepareStatement(
        "insert into v select ?, ?, ?, ?, ?, ?, ?, '2024-01-02 03:04:05 +02:00', ?, parse_json(?)");
    insert.setBigDecimal(1, new BigDecimal("-123456789012345678.25"));
    insert.setDouble(2, 0.1);
    insert.setString(3, "it's \u00e9");
    insert.setBoolean(4, true);
    insert.setDate(5, java.sql.Date.valueOf("2024-02-29"));
    insert.setTime(6, Time.valueOf("23:59:58"));
    insert.setTimestamp(7, Timestamp.valueOf("1969-12-31 23:59:58.123456789"));
    insert.setBytes(8, new byte[] {0, -1});
    insert.setString(9, "[1]");
    check("insert", insert.executeUpdate(), "1");
    check("as text", () -> statement.executeQuery("select * from v"), "N F S B D T NTZ TZ BIN J",
        "-123456789012345678.25|0.1|it's \u00e9|TRUE|2024-02-29|23:59:58|1969-12-31 23:59:58.123"
            + "|2024-01-02 03:04:05.000 +0200|00FF|[\n  1\n]");
    ResultSet row = statement.executeQuery("select * from v");
    row.next();
    check("objects", List.of(row.getObject("B"), row.getObject("D"), row.getTimestamp("TZ").toInstant()),
        "[true, 2024-02-29, 2024-01-02T01:04:05Z]");
    ResultSetMetaData columns = row.getMetaData();
    check("types", List.of(columns.getColumnTypeName(1), columns.getScale(1), columns.getPrecision(3)), "[NUMBER, 2, 9]");
    long sum = 0;
    for (ResultSet many = statement.executeQuery("select seq8() from table(generator(rowcount => 300000))"); many.next();) {
      sum += many.getLong(1);
    }
    check("chunks", sum, "44999850000");
  }

  /** The driver makes room for a chunk by the size that the server states. */
  static void chunks(Connection connection) throws Exception {
    for (String[] each : new String[][] {
      {"seq8() % 2 = 0", "700000", "3150000"},
      {"(seq8() % 2 / 1e6 / 1e6)::number(38, 30)", "600000", "19200000"},
      {"'2024-01-02 03:04:05 +02:00'::timestamp_tz", "60000", "1740000"},
      {"parse_json(repeat('[', 40) || seq8() % 2 || repeat(']', 40))", "6000", "20166000"},
    }) {
      String query = "select " + each[0] + " from table(generator(rowcount => " + each[1] + "))";
      long length = 0;
      try (ResultSet rows = connection.createStatement().executeQuery(query)) {
        while (rows.next()) length += rows.getString(1).length();
        check(query, length, each[2]);
      } catch (SQLException error) {
        check(query, error, each[2]);
      }
    }
  }

  static void statements(Connection connection) throws Exception {
    Statement statement = connection.createStatement();
    statement.execute("create table b (n int, s text)");
    PreparedStatement insert = connection.prepareStatement("insert into b values (?, ?)");
    check("parameters", insert.getParameterMetaData().getParameterCount(), "2");
    for (int n = 1; n <= 3; n++) {
      insert.setInt(1, n);
      insert.setString(2, n == 2 ? null : "x");
      insert.addBatch();
    }
    check("batch", Arrays.toString(insert.executeBatch()), "[1, 1, 1]");
    connection.setAutoCommit(false);
    check("delete", statement.executeUpdate("delete from b where n > 1"), "2");
    connection.rollback();
    connection.setAutoCommit(true);
    check("rollback", () -> statement.executeQuery("select count(s) c from b"), "C", "2");
    check("describe", connection.prepareStatement("select s from b where n = ?").getMetaData().getColumnName(1), "S");
    statement.execute("create procedure twice(n int) returns int as begin return n * 2; end");
    CallableStatement call = connection.prepareCall("{call twice(?)}");
    call.setInt(1, 21);
    check("call", call::executeQuery, "TWICE", "42");
    check("error", () -> statement.executeQuery("select 1 / 0"), "",
        "net.snowflake.client.api.exception.SnowflakeSQLException: Division by zero");
    check("token", statement.execute("alter user add pat jdbc"), "true");
    statement.execute("alter session set multi_statement_count = 0");
    check("script", () -> {
      statement.execute("update b set n = 0; select max(n) m from b");
      check("count in a script", statement.getUpdateCount(), "3");
      statement.getMoreResults();
      return statement.getResultSet();
    }, "M", "0");
  }

  static void files(Connection connection) throws Exception {
    Statement statement = connection.createStatement();
    Path folder = Files.createDirectories(Path.of("files").toAbsolutePath());
    Files.writeString(folder.resolve("rows.csv"), "7,seven\n");
    statement.execute("create table f (n int, s text)");
    check("put", () -> statement.executeQuery("put file://" + folder + "/rows.csv @%f"), "status", "UPLOADED");
    check("copy", statement.executeUpdate("copy into f"), "1");
    check("get", () -> statement.executeQuery("get @%f file://" + folder), "file status", "rows.csv.gz|DOWNLOADED");
    SnowflakeConnection own = connection.unwrap(SnowflakeConnection.class);
    own.uploadStream("@~/streamed", "in/note.txt", new ByteArrayInputStream("note".getBytes()));
    check("upload", () -> statement.executeQuery("list @~/streamed"), "name", "streamed/in/note.txt.gz");
    statement.execute("alter session set client_stage_array_binding_threshold = 2");
    statement.execute("create table staged (t timestamp_ltz)");
    PreparedStatement insert = connection.prepareStatement("insert into staged values (?)");
    for (Timestamp moment : Arrays.asList(Timestamp.valueOf("1969-12-31 23:59:58.25"), null)) {
      insert.setTimestamp(1, moment);
      insert.addBatch();
    }
    insert.executeBatch();
    check("staged", () -> statement.executeQuery("select t from staged order by t"), "T",
        "1969-12-31 23:59:58.250 Z, null");
  }

  static void metadata(Connection connection) throws Exception {
    Statement statement = connection.createStatement();
    for (String setUp : List.of(
        "create database shop",
        "create table customers (id int primary key, email varchar(80) not null comment 'Login') comment = 'Who buys'",
        "create table orders (id int identity, customer int references customers (id), total number(10, 2) default 0)",
        "create view big as select id from orders",
        "create function net(gross float) returns float as 'gross / 1.2'",
        "create procedure close_day(day date) returns text as begin return 'ok'; end",
        "grant select on table orders to role public")) {
      statement.execute(setUp);
    }
    DatabaseMetaData meta = connection.getMetaData();
    check("product", meta.getDatabaseProductName() + " " + (meta.getDatabaseMajorVersion() >= 9), "Snowflake true");
    check("context", connection.getCatalog() + "." + connection.getSchema() + " " + connection.isValid(5), "SHOP.PUBLIC true");
    check("catalogs", meta::getCatalogs, "TABLE_CAT", "MAIN, SHOP, SNOWFLAKE");
    check("schemas", () -> meta.getSchemas("SHOP", "%"), "TABLE_SCHEM", "INFORMATION_SCHEMA, PUBLIC");
    check("tables", () -> meta.getTables("SHOP", "PUBLIC", "%", null), "TABLE_NAME TABLE_TYPE REMARKS",
        "BIG|VIEW|, CUSTOMERS|TABLE|Who buys, ORDERS|TABLE|");
    check("views", () -> meta.getTables(null, "PUBLIC", "B_G", new String[] {"VIEW"}), "TABLE_CAT TABLE_NAME", "SHOP|BIG");
    check("columns", () -> meta.getColumns("SHOP", "PUBLIC", "ORDERS", "%"),
        "COLUMN_NAME TYPE_NAME COLUMN_SIZE DECIMAL_DIGITS COLUMN_DEF IS_AUTOINCREMENT",
        "ID|NUMBER|38|0|null|YES, CUSTOMER|NUMBER|38|0|null|NO, TOTAL|NUMBER|10|2|0|NO");
    check("any table's column", () -> meta.getColumns(null, "PUBLIC", "%", "EMAIL"),
        "TABLE_NAME COLUMN_SIZE IS_NULLABLE REMARKS", "CUSTOMERS|80|NO|Login");
    check("primary keys", () -> meta.getPrimaryKeys("SHOP", "PUBLIC", "CUSTOMERS"), "COLUMN_NAME KEY_SEQ", "ID|1");
    String key = "PKTABLE_NAME PKCOLUMN_NAME FKTABLE_NAME FKCOLUMN_NAME";
    String reference = "CUSTOMERS|ID|ORDERS|CUSTOMER";
    check("imported keys", () -> meta.getImportedKeys("SHOP", "PUBLIC", "ORDERS"), key, reference);
    check("exported keys", () -> meta.getExportedKeys("SHOP", "PUBLIC", "CUSTOMERS"), key, reference);
    check("cross reference", () -> meta.getCrossReference("SHOP", "PUBLIC", "CUSTOMERS", "SHOP", "PUBLIC", "ORDERS"),
        key, reference);
    check("functions", () -> meta.getFunctions("SHOP", "PUBLIC", "NE%"), "FUNCTION_NAME", "NET");
    check("function columns", () -> meta.getFunctionColumns("SHOP", "PUBLIC", "NET", "%"), "COLUMN_NAME TYPE_NAME",
        "|FLOAT, GROSS|FLOAT");
    check("procedures", () -> meta.getProcedures("SHOP", "PUBLIC", "CLOSE%"), "PROCEDURE_NAME", "CLOSE_DAY");
    check("procedure columns", () -> meta.getProcedureColumns("SHOP", "PUBLIC", "CLOSE_DAY", "%"),
        "COLUMN_NAME DATA_TYPE", "|12, DAY|91");
    check("privileges", () -> meta.getTablePrivileges("SHOP", "PUBLIC", "ORDERS"), "GRANTEE PRIVILEGE",
        "ACCOUNTADMIN|OWNERSHIP, PUBLIC|SELECT");
    check("nothing there", () -> meta.getTables("NOPE", "PUBLIC", "%", null), "TABLE_NAME", "");
  }

  public static void main(String[] arguments) throws Exception {
    TimeZone.setDefault(TimeZone.getTimeZone("UTC"));
    Map<String, String> env = System.getenv();
    String url = "jdbc:snowflake://127.0.0.1:" + env.get("SNOWFLAKE_PORT") + "/?ssl=off&account=local&timezone=UTC";
    try (Connection connection = DriverManager.getConnection(url, env.get("SNOWFLAKE_USER"), env.get("SNOWFLAKE_PASSWORD"))) {
      values(connection);
      chunks(connection);
      statements(connection);
      files(connection);
      metadata(connection);
    }
    System.exit(failures == 0 ? 0 : 1);
  }
}
