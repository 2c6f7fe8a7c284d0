// jars: netty-buffer netty-codec netty-codec-http netty-common netty-handler netty-resolver netty-transport jctools-core
// grants: loopback
// stress-interval: 100000
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.Unpooled;
import io.netty.channel.*;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.*;
import java.net.*;
import java.nio.charset.StandardCharsets;
import java.util.Random;
import java.util.concurrent.TimeUnit;

/** An HTTP server on Netty, which sends each request's text back in capitals. */
public class NettyServerWork {
    static class Shouter extends SimpleChannelInboundHandler<FullHttpRequest> {
        @Override protected void channelRead0(ChannelHandlerContext context, FullHttpRequest request) {
            String text = request.content().toString(StandardCharsets.UTF_8).toUpperCase(java.util.Locale.ROOT);
            var response = new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.OK, Unpooled.copiedBuffer(text, StandardCharsets.UTF_8));
            HttpUtil.setContentLength(response, response.content().readableBytes());
            context.writeAndFlush(response);
        }
    }

    public static void main(String[] args) throws Exception {
        // Netty would otherwise look for a hardware address, and warn where it finds none.
        System.setProperty("io.netty.machineId", "00:00:00:00:00:01");
        EventLoopGroup loops = new NioEventLoopGroup(2);
        Channel server = new ServerBootstrap().group(loops).channel(NioServerSocketChannel.class)
                .childHandler(new ChannelInitializer<>() {
                    @Override protected void initChannel(Channel channel) {
                        channel.pipeline().addLast(new HttpServerCodec(), new HttpObjectAggregator(1 << 22), new Shouter());
                    }
                }).bind(InetAddress.getLoopbackAddress(), 0).sync().channel();
        Random random = new Random(1);
        for (int words = 1; words < 200000; words *= 3) {
            URI uri = URI.create("http://127.0.0.1:" + ((InetSocketAddress) server.localAddress()).getPort());
            URLConnection connection = uri.toURL().openConnection(Proxy.NO_PROXY);
            connection.setDoOutput(true);
            connection.getOutputStream().write(Work.sentence(random, words).getBytes(StandardCharsets.UTF_8));
            System.out.println(new String(connection.getInputStream().readAllBytes(), StandardCharsets.UTF_8).hashCode());
        }
        loops.shutdownGracefully(0, 1, TimeUnit.SECONDS).sync();
    }
}
