import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.activemq.broker.BrokerPlugin;
import org.apache.activemq.broker.BrokerService;
import org.apache.activemq.broker.region.policy.PolicyEntry;
import org.apache.activemq.broker.region.policy.PolicyMap;
import org.apache.activemq.plugin.StatisticsBrokerPlugin;
import org.apache.activemq.security.SimpleAuthenticationPlugin;
import org.apache.activemq.store.kahadb.KahaDBPersistenceAdapter;

/** Runs ActiveMQ on KahaDB. The arguments are its data folder and its connectors' URIs. */
public class Broker {
  public static void main(String[] args) throws Exception {
    var broker = new BrokerService();
    broker.setDataDirectory(args[0]);
    broker.setUseJmx(false);
    broker.setAdvisorySupport(false);
    broker.getSystemUsage().getMemoryUsage().setPercentOfJvmHeap(50);
    var login = new SimpleAuthenticationPlugin();
    login.setUserPasswords(Map.of("tidings", "local-stack"));
    login.setUserGroups(Map.of("tidings", Set.of()));
    broker.setPlugins(new BrokerPlugin[] {login, new StatisticsBrokerPlugin()});

    // Every test makes a site of its own, and a leftover message keeps its whole journal file.
    ((KahaDBPersistenceAdapter) broker.getPersistenceAdapter()).setJournalMaxFileLength(8 << 20);
    var policy = new PolicyEntry();
    policy.setGcInactiveDestinations(true);
    policy.setInactiveTimeoutBeforeGC(120_000);
    var policies = new PolicyMap();
    policies.setDefaultEntry(policy);
    broker.setDestinationPolicy(policies);
    broker.setSchedulePeriodForDestinationPurge(30_000);

    for (var uri : List.of(args).subList(1, args.length)) {
      broker.addConnector(uri);
    }
    broker.start();
    broker.waitUntilStopped();
  }
}
