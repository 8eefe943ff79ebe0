import apache.rocketmq.v2.MQDomain;
import apache.rocketmq.v2.MQService;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorSet;
import com.google.protobuf.DescriptorProtos.FileOptions;
import com.google.protobuf.Descriptors.FileDescriptor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Writes the descriptors of RocketMQ's gRPC protocol to a file, from which the build generates classes. The artifact's
 * own classes need an old protobuf that is open to a denial of service, and RocketMQ's Java SDK has others of the same
 * names.
 */
final class WriteDescriptors {
    private WriteDescriptors() {}

    public static void main(String[] arguments) throws IOException {
        FileOptions options = FileOptions.newBuilder()
                .setJavaPackage("io.sluice.generated.rocketmq")
                .setJavaMultipleFiles(true)
                .build();
        FileDescriptorSet.Builder set = FileDescriptorSet.newBuilder();
        MQDomain.getDescriptor().getDependencies().forEach(imported -> set.addFile(imported.toProto()));
        for (FileDescriptor file : List.of(MQDomain.getDescriptor(), MQService.getDescriptor())) {
            FileDescriptorProto renamed =
                    file.toProto().toBuilder().setOptions(options).build();
            set.addFile(renamed);
        }
        Path out = Path.of(arguments[0]);
        Files.createDirectories(out.getParent());
        Files.write(out, set.build().toByteArray());
    }
}
