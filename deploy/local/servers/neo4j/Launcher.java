import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.neo4j.dbms.api.DatabaseManagementServiceBuilder;

/** Runs Neo4j in the folder HOME until it is signalled: Launcher HOME SETTINGS PASSWORD. */
public class Launcher {
  public static void main(String[] args) throws Exception {
    var home = Path.of(args[0]);
    var server = new DatabaseManagementServiceBuilder(home).loadPropertiesFromFile(Path.of(args[1])).build();
    Runtime.getRuntime().addShutdownHook(new Thread(server::shutdown));
    server.database("system").executeTransactionally(
        "CREATE OR REPLACE USER neo4j SET PASSWORD $password CHANGE NOT REQUIRED", Map.of("password", args[2]));
    // Loading the planner takes seconds, which would otherwise fall on the first client.
    server.database("neo4j").executeTransactionally("MATCH (a)-->(b) WHERE a.id = b.id RETURN a.id LIMIT 0");
    Files.writeString(home.resolve("ready"), "");
    Thread.currentThread().join();
  }
}
